"""`evenhand check`: the findings of `rewrite`, at their places in files."""
