"""The rules by which a page is read. They see the page only through `trace`."""
