from tiltgrid.cli.app import app

app()
