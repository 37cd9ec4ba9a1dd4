in vec4 in_clip;
in vec4 in_colour;
out vec4 v_colour;

void main() {
    gl_Position = in_clip;
    v_colour = in_colour;
}
