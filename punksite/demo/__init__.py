"""What `punk manage demo` adds to a site. Each part looks at what is there, and adds only what is missing."""
