// Where a direction of length one lies in a panorama, as in render/latlong.py.

vec2 latlong(vec3 towards) {
    return vec2(0.5 + 0.15915494 * atan(towards.x, 1e-12 - towards.z), 0.31830989 * acos(clamp(towards.y, -1.0, 1.0)));
}
