// What stands over a place, from a map of the buildings, bridges and tunnels seen from above.
#include "frame.glsl"
uniform sampler2DShadow roofs;

const float ROOFS_DEPTH = 400.0;

// 1 under the open sky and 0 under a roof.
float open_above(vec3 position) {
    vec3 offset = position - roofs_centre;
    vec2 place = offset.xz * roofs_scale;
    float open = textureLod(roofs, vec3(place, -offset.y / ROOFS_DEPTH) * 0.5 + 0.5, 0.0);
    return roofs_scale == 0.0 ? 1.0 : max(open, smoothstep(0.85, 1.0, max(abs(place.x), abs(place.y))));
}
