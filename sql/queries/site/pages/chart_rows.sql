-- The rows of a chart
-- As a JSON array, after the names of the columns. The CSV file has a line for each.
select rows from site_charts where subject = :subject and chart = :chart
