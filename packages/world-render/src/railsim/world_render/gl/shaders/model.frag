#ifdef SHADOW
void main() {}
#else
#include "surface.glsl"
in vec3 position;
centroid in vec3 normal;
centroid in vec4 base_colour;
flat in vec3 surface;  // metallic, roughness, alpha cutoff
flat in vec3 emissive;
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
    material.takes_snow = 1.0 - finish.x;
#endif
#ifdef BLENDED
    colour = vec4(shaded(material, position), base.a);
#else
    colour = vec4(shaded(material, position), 1.0);
#endif
}
#endif
