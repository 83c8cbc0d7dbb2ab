#include "surface.glsl"
#include "cutout.glsl"
uniform sampler2D colour_map;  // brightness, and the share of ears or blossom
in vec3 position;
in vec3 uv;
flat in vec3 leaves;
flat in vec3 tips;
flat in vec3 normal;
out vec4 colour;

void main() {
    vec4 herb = texture(colour_map, uv.xy);
    float coverage = cutout(herb.a, 0.5, uv.xy * vec2(textureSize(colour_map, 0)));
    if (coverage < FAINTEST) discard;
    // Lit as the ground is, so that the two meet without a seam.
    Surface surface = matte(mix(leaves, tips, herb.g) * 2.0 * herb.r, normal);
    surface.takes_water = 0.3;
    surface.takes_snow = 0.55;
    colour = vec4(shaded(surface, position), coverage);
}
