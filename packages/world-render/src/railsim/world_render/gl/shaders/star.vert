// A star, or with DISC the sun or the moon: a card infinitely far away.
#include "frame.glsl"
uniform float depth;
out vec2 corner;
out vec4 clip;
flat out vec3 light;
#ifdef DISC
uniform vec4 disc;  // direction and angular radius
uniform vec3 disc_light;
uniform vec3 north = vec3(0.0, 1.0, 0.0);
flat out vec3 towards_sun;
#else
uniform mat3 from_equator;
in vec3 in_direction;
in vec2 in_look;  // magnitude, B-V
#endif

void main() {
    corner = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0;
#ifdef DISC
    vec3 direction = disc.xyz, right = normalize(cross(direction, north)), up = cross(right, direction);
    corner *= 1.5;
    float radius = disc.w;
    light = disc_light;
    towards_sun = true_sun * mat3(right, up, -direction);
#else
    vec3 direction = from_equator * in_direction, right = camera_right, up = camera_up;
    float radius = max(pixel_angle * 1.7, 0.0016) * (1.0 + 0.16 * max(2.5 - in_look.x, 0.0));
    // Each magnitude is 2.5 times fainter than the last; on a screen that would leave too few.
    float brightness = 3.0 * pow(1.8, -in_look.x) * exp(-0.09 / max(direction.y, 0.001));
    brightness *= 1.0 + 0.25 * sin(time * 9.0 + in_direction.x * 900.0) * (1.0 - direction.y);
    brightness = max(brightness - 2.5 * luminance(zenith), 0.0) * fading(0.03, 0.09, luminance(zenith));
    light = brightness * mix(vec3(0.72, 0.85, 1.2), vec3(1.25, 0.9, 0.6), clamp(in_look.y / 1.5, 0.0, 1.0));
#endif
    clip = view_projection * vec4(direction + (right * corner.x + up * corner.y) * radius, 0.0);
    gl_Position = vec4(clip.xy, depth * clip.w, clip.w);
}
