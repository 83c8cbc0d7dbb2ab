// How far each pixel has moved since the last picture: with the land, or in a BOX with a vehicle.
#include "screen.glsl"
uniform sampler2D depth_map;
out vec4 colour;
#ifdef BOX
flat in mat4 into_box;
flat in mat4 before;
#else
uniform mat4 before;
#endif

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy), size = textureSize(depth_map, 0), nearest = pixel;
    // An outline moves with what is in front.
    float least = distance_of(texelFetch(depth_map, pixel, 0).r);
    for (int corner = 0; corner < 4; corner++) {
        ivec2 other = clamp(pixel + 2 * ivec2(corner & 1, corner >> 1) - 1, ivec2(0), size - 1);
        float away = distance_of(texelFetch(depth_map, other, 0).r);
        if (away < 0.9 * least) {
            least = away;
            nearest = other;
        }
    }
    vec2 place = (vec2(nearest) + 0.5) / vec2(size) * 2.0 - 1.0;
    vec4 point = vec4(ray_through(place) * least, 1.0);
#ifdef BOX
    if (any(greaterThan(abs((into_box * point).xyz), vec3(1.0)))) discard;
#endif
    vec4 was = before * point;
    colour = vec4(was.w > 0.0 ? 0.5 * (place - jitter - was.xy / was.w) : vec2(2.0), 0.0, 0.0);
}
