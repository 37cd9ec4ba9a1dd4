// The chart of the ground is a disc of radius 1, finest in the middle, under the shapes.

uniform vec4 u_ground;  // The middle, and a length that is about the size of the shapes.
uniform sampler2D u_chart;
uniform float u_darkness;  // 0 if there is no ground.

const float CROWDING = 0.93;

vec3 on_ground(vec2 charted) {
    vec2 offset = u_ground.w * charted / (1.0 - CROWDING * min(length(charted), 1.0));
    return u_ground.xyz + vec3(offset.x, 0.0, offset.y);
}

vec2 on_chart(vec3 point) {
    vec2 offset = (point - u_ground.xyz).xz / u_ground.w;
    return offset / (1.0 + CROWDING * length(offset));
}

// How dark the ground is where a ray meets it.
float ground_shade(vec3 point, vec3 ray) {
    float height = point.y - u_ground.y;
    if (u_darkness == 0.0 || ray.y > -1e-3 || height < 0.0) return 0.0;
    return u_darkness * textureLod(u_chart, 0.5 + 0.5 * on_chart(point - ray * height / ray.y), 0.0).r;
}
