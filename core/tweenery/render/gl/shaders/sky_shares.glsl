// Reads the picture of how much of the sky's light reaches the solids, averaged over its pattern of 4 x 4.

uniform sampler2D u_sky_shares;  // The two shares, the depth, and whether a solid is there.

// `depth` is the point's, in metres. Only what lies on the same surface counts.
vec2 gathered_shares(float depth, float metres_per_pixel) {
    vec2 slope = vec2(dFdx(depth), dFdy(depth));
    float slack = 0.7 * metres_per_pixel + 0.7 * length(slope) + 1e-5 * abs(depth);
    ivec2 last = textureSize(u_sky_shares, 0) - 1;
    vec3 sum = vec3(1e-7);
    for (int tap = 0; tap < 25; tap++) {
        ivec2 step = ivec2(tap % 5, tap / 5) - 2;
        vec4 found = texelFetch(u_sky_shares, clamp(ivec2(gl_FragCoord.xy) + step, ivec2(0), last), 0);
        float astray = (found.z - depth - dot(slope, vec2(step))) / slack;
        vec2 halved = min(2.5 - abs(vec2(step)), 1.0);
        astray *= astray;
        sum += vec3(found.xy, 1.0) * found.w * halved.x * halved.y / (1.0 + astray * astray);
    }
    return sum.xy / sum.z;
}
