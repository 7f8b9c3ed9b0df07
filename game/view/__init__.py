"""Drawing a run. Only `nodes`, `actors` and `scene` touch Panda3D."""
