"""Inkwright: classical Chinese poems and story continuations from small recurrent networks."""
