"""The compiled core. Private: it checks sizes, and leaves messages to the layer above."""
