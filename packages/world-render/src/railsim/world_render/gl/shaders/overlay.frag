// Enlarges the result of volume.frag, from those of its texels that lie at this pixel's depth.
#include "screen.glsl"
uniform sampler2D source;
uniform sampler2D depth_map;
out vec4 colour;

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy), last = textureSize(source, 0) - 1;
    float own = distance_of(texelFetch(depth_map, pixel, 0).r), total = 0.0;
    colour = vec4(0.0);
    for (int tap = 0; tap < 16; tap++) {
        ivec2 texel = clamp(pixel / 2 + ivec2(tap & 3, tap >> 2) - 1, ivec2(0), last);
        float gap = distance_of(texelFetch(depth_map, 2 * texel, 0).r) / own - 1.0;
        vec2 offset = vec2(2 * texel - pixel);
        float weight = 1.0 / ((1.0 + 900.0 * gap * gap) * (8.0 + dot(offset, offset)));
        colour += weight * texelFetch(source, texel, 0);
        total += weight;
    }
    colour /= total;
}
