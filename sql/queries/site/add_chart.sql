-- SQLite.
insert into site_charts (chart, subject, svg) values (?, ?, ?)
