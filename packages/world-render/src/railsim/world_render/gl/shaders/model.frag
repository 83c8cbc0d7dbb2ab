#ifdef SHADOW
void main() {}
#else
#include "surface.glsl"
in vec3 position;
centroid in vec3 normal;
centroid in vec4 base_colour;
flat in vec3 surface;  // metallic, roughness, alpha cutoff
flat in vec3 emissive;
flat in float sheltered;
in vec4 on_model;
out vec4 colour;
#ifdef TEXTURED
uniform sampler2D colour_map;
uniform sampler2D finish_map;
uniform sampler2D emissive_map;
in vec2 uv;
#endif
#ifdef BUMPED
uniform sampler2D normal_map;

// The map's axes are found from how the texture lies on the screen, so no tangents are needed.
vec3 bumped(vec3 plain) {
    vec3 across = cross(dFdy(position), plain), up = cross(plain, dFdx(position));
    vec3 tangent = across * dFdx(uv).x + up * dFdy(uv).x, bitangent = across * dFdx(uv).y + up * dFdy(uv).y;
    vec3 bump = texture(normal_map, uv).xyz * 2.0 - 1.0;
    float scale = inversesqrt(max(max(dot(tangent, tangent), dot(bitangent, bitangent)), 1e-36));
    // In glTF, green points up the picture and V runs down it.
    return normalize((tangent * bump.x - bitangent * bump.y) * scale + plain * max(bump.z, 0.05));
}
#endif

// Plain paint looks like a toy's. This gives it rain streaks, and brake dust low down.
Surface soiled(Surface material) {
    vec2 along = vec2(on_model.x + on_model.z, on_model.y + 0.7 * on_model.x * abs(material.normal.y));
    float streaks = texture(weather_map, along * vec2(1.0 / 7.0, 1.0 / 110.0)).a;
    float blotches = texture(weather_map, along / 17.0).b;
    float dust = on_model.w * fading(0.2, 1.5 + 1.6 * streaks, on_model.y) * (0.15 + 0.7 * blotches);
    float dirt = 0.6 * smoothstep(0.35, 0.9, 0.55 * streaks + 0.45 * blotches + 0.15 * material.normal.y);
    float outside = (1.0 - sheltered) * (1.0 - indoors * fading(2.6, 3.2, length(position)));
    material.albedo = mix(material.albedo, material.albedo * vec3(0.5, 0.5, 0.45) + 0.012, dirt * outside);
    material.albedo = mix(material.albedo, vec3(0.085, 0.062, 0.044), 0.75 * dust * outside);
    material.roughness = mix(material.roughness, 0.9, 0.6 * (dirt * material.roughness + dust) * outside);
    return material;
}

void main() {
    vec4 base = base_colour;
    vec2 finish = surface.xy;
    vec3 glow = emissive;
#ifdef TEXTURED
    base *= texture(colour_map, uv);
    finish *= texture(finish_map, uv).bg;
    glow *= texture(emissive_map, uv).rgb;
    if (base.a < surface.z) discard;
#endif
    Surface material = matte(base.rgb, normalize(normal + vec3(0.0, 1e-9, 0.0)));
#ifdef BUMPED
    material.normal = bumped(material.normal);
#endif
    material.metallic = finish.x;
    material.roughness = finish.y;
    material.emission = glow;
    material.patchiness = 0.0;
#ifdef SKINNED
    material.takes_snow = 0.0;
#else
    material.takes_snow = (1.0 - finish.x) * (1.0 - sheltered);
    material.takes_water = 1.0 - sheltered;
#endif
#if defined(SUN_SHADOWS) && !defined(TEXTURED) && !defined(SKINNED)
    material = soiled(material);
#endif
#ifdef BLENDED
    colour = vec4(shaded(material, position), base.a);
#else
    colour = vec4(shaded(material, position), 1.0);
#endif
}
#endif
