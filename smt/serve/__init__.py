"""A translation server that speaks LibreTranslate's protocol and Apertium's.

server.py     listening and stopping
app.py        routes, and who may use them
fields.py     a request's bytes to checked values
protocols.py  those values to replies
catalogue.py  language codes to the service that they mean
codes.py      how those codes are spelled and listed
services.py   each kind of model as a pair of languages
markup.py     HTML, translated around its tags
"""

from smt.core.errors import needs_extra

with needs_extra("serve", "The server"):
    from smt.serve.app import create_app
    from smt.serve.server import serve

from smt.serve.services import Served

__all__ = ["Served", "create_app", "serve"]
