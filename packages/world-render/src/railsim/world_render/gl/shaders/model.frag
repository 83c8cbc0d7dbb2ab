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
    material.metallic = finish.x;
    material.roughness = finish.y;
    material.emission = glow;
    material.takes_snow = 1.0 - finish.x;
#ifdef BLENDED
    colour = vec4(shaded(material, position), base.a);
#else
    colour = vec4(shaded(material, position), 1.0);
#endif
}
#endif
