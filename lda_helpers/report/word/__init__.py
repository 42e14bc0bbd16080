"""File > Save and Export Notebook As > Word. nbconvert finds `exporter` through an entry point."""
