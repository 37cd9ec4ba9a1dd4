// Widens a line into a strip with a pixel to spare for a soft edge. Core OpenGL has no wide lines.

layout(lines) in;
layout(triangle_strip, max_vertices = 4) out;

uniform vec2 u_size;
uniform float u_width;

in vec4 v_colour[];
out vec4 g_colour;
out vec2 g_across;  // Pixels from the middle of the line, as a fraction whose parts undo the perspective.

void main() {
    vec4 ends[2] = vec4[](gl_in[0].gl_Position, gl_in[1].gl_Position);
    vec4 colours[2] = vec4[](v_colour[0], v_colour[1]);
    float start = ends[0].z + ends[0].w, finish = ends[1].z + ends[1].w;
    if (start < 0.0 && finish < 0.0) return;
    if (start < 0.0 || finish < 0.0) {  // Cut at the near plane.
        float share = start / (start - finish);
        vec4 cut = mix(ends[0], ends[1], share), colour = mix(colours[0], colours[1], share);
        if (start < 0.0) {
            ends[0] = cut;
            colours[0] = colour;
        } else {
            ends[1] = cut;
            colours[1] = colour;
        }
    }
    vec2 along = (ends[1].xy / ends[1].w - ends[0].xy / ends[0].w) * u_size;
    vec2 across = vec2(-along.y, along.x) / max(length(along), 1e-9) * 2.0 / u_size;
    float reach = 0.5 * u_width + 0.5;
    for (int corner = 0; corner < 4; corner++) {
        vec4 end = ends[corner >> 1];
        float pixels = (corner & 1) == 0 ? -reach : reach;
        gl_Position = end + vec4(across * pixels * end.w, 0.0, 0.0);
        g_colour = colours[corner >> 1];
        g_across = vec2(pixels * end.w, end.w);
        EmitVertex();
    }
}
