import time
from concurrent.futures import ThreadPoolExecutor

from psycopg_pool import ConnectionPool

from punksite.launcher.folder import DataFolder
from punksite.launcher.postgres import Postgres


def test_a_waiting_request_is_served_once_postgres_is_back(tmp_path, settings):
    postgres = Postgres(DataFolder.open(tmp_path), throwaway=True)
    postgres.start()
    options = {**settings.DATABASES["default"]["OPTIONS"]["pool"], "timeout": 15}
    try:
        with ConnectionPool(postgres.url, open=True, **options) as pool, ThreadPoolExecutor(1) as thread:
            # Never given back, like a socket thread's, so the pool still counts it.
            pool.wait()
            pool.getconn().close()
            postgres.process.stop()
            waiting = thread.submit(pool.getconn)
            time.sleep(4 * options["reconnect_timeout"])
            postgres.start()
            with waiting.result() as connection:
                assert connection.execute("SELECT 1").fetchone() == (1,)
    finally:
        postgres.process.stop()
