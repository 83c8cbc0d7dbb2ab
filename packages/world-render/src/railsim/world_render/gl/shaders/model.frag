#ifdef SHADOW
void main() {}
#else
#include "light.glsl"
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

// Sky above, a dark band of trees, and the ground; rough surfaces blur them together.
vec3 surroundings(vec3 direction, float roughness) {
    float blur = 0.03 + roughness * roughness;
    vec3 sky = mix(sky_colour(direction), skylight, roughness);
    return mix(0.6 * ground_bounce(), sky, smoothstep(-blur, blur, direction.y - 0.02));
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
    float roughness = clamp(finish.y, 0.08, 1.0);
    vec3 n = normalize(normal + vec3(0.0, 1e-9, 0.0));
    float range = length(position);
    vec3 view = -position / range;
    vec3 halfway = normalize(view + sun_direction);
    float to_view = clamp(dot(n, view), 0.0, 1.0);
    float sun = sunniness(position, n);

    vec3 light = diffuse_light(position, n, sun);
    light += vec3(1.0, 0.88, 0.7) * cab_light * (0.5 + 0.3 * n.y + 0.3 * to_view) * fading(1.6, 3.2, range);
    vec3 reflectance = mix(vec3(0.04), base.rgb, finish.x);
    float alpha_squared = pow(roughness, 4.0);
    float aligned = max(dot(n, halfway), 0.0);
    float spread = aligned * aligned * (alpha_squared - 1.0) + 1.0;
    float highlight = min(0.25 * alpha_squared / (spread * spread), 60.0) * max(dot(n, sun_direction), 0.0);
    vec3 fresnel = mix(reflectance, vec3(1.0), pow(1.0 - to_view, 5.0) * (1.0 - roughness) * (1.0 - roughness));
    vec3 lit = base.rgb * (1.0 - 0.85 * finish.x) * light + reflectance * highlight * sun * sunlight
        + fresnel * surroundings(reflect(-view, n), roughness) + glow;
#ifdef BLENDED
    colour = vec4(hazed(lit, position), base.a);
#else
    colour = vec4(hazed(lit, position), 1.0);
#endif
}
#endif
