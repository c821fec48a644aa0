ADDRESS: int
capsule: object
