MOST_BYTES = 20_000_000
MOST_ROWS = 200_000  # that hold something
LAST_ROW = 1_048_576  # a spreadsheet's last; blank rows count toward it
MOST_COLUMNS = 2_000
MOST_PLAYERS = 100  # in one game
LONGEST_NAME = 200
HEADER_WITHIN_ROWS = 50

# Of a workbook.
MOST_UNPACKED_BYTES = 50_000_000
MOST_TABS = 100
MOST_CELLS = 20_000_000  # with the blank ones before each row's last
