// The model of a plant. As a PORTRAIT it is seen from the side and fills the picture.
#include "plants.glsl"
in vec3 in_position;
in vec3 in_normal;
in vec2 in_uv;
in vec3 in_colour;
in float in_cutoff;
out vec3 normal;
out vec2 uv;
out vec3 tint;
flat out float cutoff;
#ifdef PORTRAIT
uniform vec2 box;  // radius and height
out float above_ground;
#else
uniform sampler2D plant_kinds;
uniform vec3 offset;
uniform int first_plant;
out vec3 position;
out vec3 shadow_offset;
#endif

void main() {
    uv = in_uv;
    cutoff = in_cutoff;
#ifdef PORTRAIT
    normal = in_normal;
    tint = in_colour;
    vec2 place = vec2(in_position.x / box.x, 2.0 * in_position.y / box.y - 1.0);
    above_ground = in_position.y;
    gl_Position = vec4(0.96 * place, 0.5 - 0.1 * in_position.z / box.x, 1.0);
#else
    int number = 2 * (first_plant + gl_InstanceID);
    vec4 foot = record(plants, number), looks = record(plants, number + 1);
    vec2 size = record(plant_kinds, 2 * int(looks.x)).xy * foot.w;
    mat2 turn = mat2(cos(looks.y), sin(looks.y), -sin(looks.y), cos(looks.y));
    vec3 grown = in_position * foot.w;
    grown.xz = turn * grown.xz;
    normal = in_normal;
    normal.xz = turn * normal.xz;
    shadow_offset = past_own_shadow(grown - vec3(0.0, 0.5 * size.x, 0.0), size.y);
    float bend = grown.y * grown.y / size.x, phase = 1.3 * time + 40.0 * looks.z;
    float sway = sin(phase) + 0.5 * sin(2.3 * phase + grown.x + grown.z);
    position = foot.xyz + offset + grown + wind * bend * 0.0012 * (1.0 + (0.6 + gustiness) * sway);
    tint = in_colour * tint_of(looks.z);
    gl_Position = unless_hidden(view_projection * vec4(position, 1.0), looks);
#endif
}
