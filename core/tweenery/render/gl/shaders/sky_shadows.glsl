// The shadows of the light from all round, from a small depth map along each of many rays.
// Lengths are in radii of the ball that the maps see.

uniform sampler2D u_sky_shadow;
uniform vec4 u_sky_rays[64];     // A direction towards the light, and its weight.
uniform float u_sky_spreads[64]; // The radius in radians of the patch of sky that each stands for.
uniform int u_sky_columns;       // The maps fill a square.
uniform vec4 u_sky_ball;         // Its middle and its radius.
uniform float u_sky_texel;

// How far along a map's ray a point lies behind the first shape; 0 or less if there is none.
float sky_gap(vec2 tile, vec3 seen) {
    vec2 at = (tile + 0.5 + 0.5 * clamp(seen.xy, -0.99, 0.99)) / float(u_sky_columns);
    float depth = textureLod(u_sky_shadow, at, 0.0).r;
    return depth < 1.0 ? 1.0 - 2.0 * depth - seen.z : 0.0;
}

// How much light gets through: of what falls on a surface, and of what it mirrors; and how much of the first
// is stopped very close by. `lift` is in texels. Only the mean of 4 x 4 pixels is smooth.
vec3 sky_shares(vec3 point, vec3 normal, vec3 mirrored, float lift) {
    vec3 place = (point - u_sky_ball.xyz) / u_sky_ball.w + normal * lift * u_sky_texel;
    vec2 lit = vec2(1e-4), whole = lit;
    ivec2 pixel = ivec2(gl_FragCoord.xy) & 3;
    float rank = float((5 * (pixel.x + 4 * pixel.y)) & 15), touching = 0.0;
    vec2 spoke = vec2(cos(2.39996323 * rank), sin(2.39996323 * rank));
    float turn = (rank + 0.5) / 16.0;
    for (int index = 0; index < u_sky_columns * u_sky_columns; index++) {
        vec4 ray = u_sky_rays[index];
        vec3 right = normalize(vec3(ray.z, 0.0, -ray.x));
        mat3 axes = mat3(right, cross(right, ray.xyz), ray.xyz);
        vec2 tile = vec2(index % u_sky_columns, index / u_sky_columns);
        vec3 seen = place * axes, facing = normal * axes;
        seen.z += lift * u_sky_texel;
        // Each pixel leans the ray to another part of its patch. That moves the shadow in proportion to
        // the gap, along the surface.
        vec3 aside = vec3(spoke, -dot(spoke, facing.xy) / max(facing.z, 0.1)) * sqrt(turn);
        aside.z = max(aside.z, 0.0);
        vec3 lean = aside * u_sky_spreads[index];
        float gap = max(max(sky_gap(tile, seen), sky_gap(tile, seen + lean * max(0.4 - seen.z, 0.2))), 0.0);
        gap = sky_gap(tile, seen + lean * gap + aside * u_sky_texel);

        float aligned = max(dot(mirrored, ray.xyz), 0.0);
        aligned *= aligned;
        vec2 weights = ray.w * max(facing.z, 0.0) * vec2(1.0, aligned * aligned + 0.05);
        lit += gap > 0.0 ? vec2(0.0) : weights;
        touching += gap > 0.0 ? weights.x / (1.0 + 16.0 * gap * gap) : 0.0;
        whole += weights;
        spoke = GOLDEN_TURN * spoke;
        turn = fract(turn + 0.75487767);
    }
    return vec3(lit, touching) / whole.xyx;
}
