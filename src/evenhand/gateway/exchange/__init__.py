"""One guarded call in any protocol, with no sockets or threads, so that the server and the client wrapper share it."""
