"""What goes to students and to Gradescope. The only package that imports Otter."""
