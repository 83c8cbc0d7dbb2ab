#include "cutout.glsl"
uniform sampler2D colour_map;
in vec3 normal;
in vec2 uv;
in vec3 tint;
flat in float cutoff;
layout(location = 0) out vec4 colour;
#ifdef PORTRAIT
#include "records.glsl"
layout(location = 1) out vec4 bent;
in float above_ground;
#else
#include "leaves.glsl"
in vec3 position;
in vec3 shadow_offset;
#endif

void main() {
    vec4 leaf = texture(colour_map, uv);
    float coverage = cutout(leaf.a, cutoff, uv * vec2(textureSize(colour_map, 0)));
#ifdef PORTRAIT
    coverage = max(coverage, step(0.4, leaf.a));
    // Twigs are drawn by chance, which the smaller copies of the portrait even out.
    if (cutoff < 0.0) coverage = step(0.02 + 0.9 * chance(ivec2(gl_FragCoord.xy + 977.0 * uv)).x, leaf.a);
    if (coverage < 0.5 || above_ground < 0.0) discard;
    colour = vec4(sqrt(leaf.rgb * tint), 1.0);
    bent = vec4(0.5 + 0.5 * normalize(normal), 1.0);
#else
    // What the camera flies through dissolves, instead of filling the picture.
    coverage *= smoothstep(2.0, 4.5, length(position));
    // So does a card seen edge on, which would be a streak.
    vec3 face = normalize(cross(dFdx(position), dFdy(position)));
    if (cutoff > 0.0) coverage *= smoothstep(0.06, 0.24, abs(dot(face, normalize(position))));
    if (coverage < FAINTEST) discard;
    colour = vec4(lit_leaves(leaf.rgb * tint, normal, position, shadow_offset), coverage);
#endif
}
