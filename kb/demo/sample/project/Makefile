run:
	fastapi dev slipway

check:
	ruff check .
	pytest
