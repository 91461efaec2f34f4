"""What the host sets in the admin site, and the record of the site's backups."""
