"""What play takes for granted of a built story or a save, beyond the types of its parts.

Each check is a generator of claims. They are tested in order, so one may rely on those before it.
A file is refused as it opens, and never fails in the middle of a scene.
"""
