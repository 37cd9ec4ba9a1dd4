"""A renderer that needs no OpenGL: a scan-line z-buffer, drawn in bands of lines on several threads."""
