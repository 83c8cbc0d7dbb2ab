uniform sampler2D plant_colours;  // their square roots; both atlases are multiplied by alpha
in vec2 uv;
flat in float cutoff;
#ifdef SHADOW
void main() {
    if (texture(plant_colours, uv).a < 0.45) discard;
}
#elif defined(LOW_DETAIL) && !defined(WEATHERED)
in vec3 light;
in vec3 airlight;
out vec4 colour;

void main() {
    vec4 leaf = texture(plant_colours, uv);
#ifdef TWIGS
    if (leaf.a < 0.02) discard;
    float coverage = leaf.a;
#else
    if (leaf.a < (cutoff < 0.0 ? 0.75 : cutoff)) discard;
    float coverage = 1.0;
#endif
    vec3 albedo = leaf.rgb / max(leaf.a, 0.01);
    colour = vec4(albedo * albedo * light + airlight, coverage);
}
#else
#include "cutout.glsl"
#include "leaves.glsl"
uniform sampler2D plant_normals;
in vec3 position;
in vec3 shadow_offset;
flat in vec3 towards;
flat in vec4 tint;
out vec4 colour;

void main() {
    vec4 leaf = texture(plant_colours, uv);
    vec3 bent = texture(plant_normals, uv).xyz / max(leaf.a, 0.01) * 2.0 - 1.0;
    float coverage = cutout(leaf.a, cutoff, uv * vec2(textureSize(plant_colours, 0)));
    if (coverage < FAINTEST) discard;
    vec3 right = normalize(vec3(towards.z + 1e-6, 0.0, -towards.x));
    vec3 normal = right * bent.x * tint.a + cross(towards, right) * bent.y + towards * bent.z;
    vec3 albedo = leaf.rgb / max(leaf.a, 0.01);
    colour = vec4(lit_leaves(albedo * albedo * tint.rgb, normal, position, shadow_offset), coverage);
}
#endif
