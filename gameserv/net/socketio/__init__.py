"""Socket.IO over Engine.IO 3 and 4: text events in the namespace `/`."""
