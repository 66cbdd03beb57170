# Tests of the runtime's wider surface: graphs, handle settings, and work from other runtimes.
