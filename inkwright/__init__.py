"""Inkwright: classical Chinese poems and story continuations from small recurrent networks.

For use as a library, see `inkwright.api`.
"""
