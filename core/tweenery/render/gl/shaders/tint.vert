in vec4 in_clip;

void main() {
    gl_Position = in_clip;
}
