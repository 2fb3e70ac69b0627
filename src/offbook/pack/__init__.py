"""A story as a program that runs without Python. `folder.pack` and `pack_for` make one."""
