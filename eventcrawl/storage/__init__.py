"""Tables, migrations and transactions. The only SQLAlchemy."""
