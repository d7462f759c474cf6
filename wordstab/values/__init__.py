"""Words, dates, numbers and languages, as every layer reads them."""
