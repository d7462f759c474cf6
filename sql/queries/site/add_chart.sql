-- SQLite.
insert into site_charts (chart, subject, svg, rows) values (?, ?, ?, ?)
