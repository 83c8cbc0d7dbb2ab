#include "frame.glsl"
uniform vec3 offset;
in vec3 in_position;
in vec3 in_normal;
in vec4 in_place;   // metres to the right and along, and whether each edge has its line
in vec4 in_design;  // half its width, `RoadSurface`, `CenterLine`, whether it is a bridge
out vec3 position;
out vec3 normal;
out vec4 place;
flat out vec4 design;

void main() {
    position = in_position + offset;
    normal = in_normal;
    place = in_place;
    design = in_design;
    // Far ground is drawn coarser than the ground that the road was laid on.
    float range = length(position);
    position.y += 0.0007 * max(range - 400.0, 0.0);
    gl_Position = view_projection * vec4(position * (1.0 - 0.0004 - 0.0002 * in_design.x), 1.0);
}
