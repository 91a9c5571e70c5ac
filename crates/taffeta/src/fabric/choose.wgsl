// Gives each cloth, of the variants that the host planned for it, the one for its island's steps.

import contact::islands::shared;
import host::fabric::layout;

var<storage, read> variants: array<Piece>;
var<storage, read_write> chosen_pieces: array<Piece>;
var<storage, read_write> chosen_patches: array<Patch>;

@compute @workgroup_size(LANES)
fn fabric_choose(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= arrayLength(&chosen_patches) {
        return;
    }
    let own = &chosen_patches[id.x];
    let island = &islands[islands[(*own).piece.row].root];
    // The first is for when it is alone. The rest have ever more steps.
    var variant = (*own).piece.first_variant;
    if (*island).is_alone == 0u {
        variant++;
        while variant + 1u < arrayLength(&variants) && variants[variant].slices < (*island).steps {
            variant++;
        }
    }
    var piece = variants[variant];
    if piece.dispatches != (*own).dispatches {
        piece.slices = 0u;
    } else if (*own).number == 0u {
        chosen_pieces[piece.row] = piece;
    }
    (*own).piece = piece;
}
