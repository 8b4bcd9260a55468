"""The two vocabularies of Bela's Socket.IO clients. Pure: they only word things."""
