"""resave.py ENCODING ENDING: saves standard input, which is UTF-8 with LF, in another form."""

import sys

encoding, ending = sys.argv[1:]
text = sys.stdin.buffer.read().decode()
mark = "\ufeff" if encoding.startswith("utf-16") else ""
ends = {"lf": "\n", "crlf": "\r\n", "cr": "\r"}
sys.stdout.buffer.write((mark + text.replace("\n", ends[ending])).encode(encoding))
