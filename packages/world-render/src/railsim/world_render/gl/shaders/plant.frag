uniform sampler2D plant_colours;
in vec2 uv;
#ifdef SHADOW
void main() {
    if (texture(plant_colours, uv).a < 0.45) discard;
}
#else
#include "light.glsl"
uniform sampler2D plant_normals;
in vec3 position;
flat in vec3 towards;
flat in vec3 tint;
flat in vec2 shape;
out vec4 colour;

void main() {
    vec4 leaf = texture(plant_colours, uv);
    vec3 bent = texture(plant_normals, uv).xyz * 2.0 - 1.0;
    float coverage = clamp((leaf.a - 0.36) / max(fwidth(leaf.a), 0.05) + 0.5, 0.0, 1.0);
    // A tree that the camera flies through dissolves, instead of filling the picture.
    if (shape.x > 0.0) coverage *= smoothstep(5.0, 8.0, length(position));
    if (coverage < 0.2) discard;
    vec3 normal = normalize(
        vec3(towards.z, 0.0, -towards.x) * bent.x * shape.y + vec3(0.0, bent.y, 0.0) + towards * bent.z);
    if (shape.x == 0.0) normal = vec3(0.0, 1.0, 0.0);
    // The shadow is looked up on the crown's sunny side, clear of the plant's own card, and moved
    // about by the leaves, or a neighbour's card would cut across it in a straight line.
    vec3 sunward = normalize(vec3(sun_direction.x, 0.0, sun_direction.z + 1e-6));
    vec3 probe = position + (sunward * 1.9 + 0.55 * normal) * shape.x + vec3(0.0, 0.25, 0.0);
    float sun = sunniness(probe, vec3(0.0, 1.0, 0.0));
    vec3 light = diffuse_light(position, normal, sun) + 0.16 * sunlight * sun;
    colour = vec4(hazed(leaf.rgb * tint * light, position), coverage);
}
#endif
