-- The charts of a page
-- Each as SVG. The subject is its names, a line each.
select chart, subject, svg from site_charts where subject = :subject
