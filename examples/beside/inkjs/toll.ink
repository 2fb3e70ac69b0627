Troll: Nobody crosses for free.
- (bridge)
* [I'll pay the toll.]
  Troll: Mind the loose plank.
* [I'd rather fight you.]
  Troll: Nobody has ever asked. Go on, then, cross.
* [Is there another way across?]
  Troll: Only if you can swim.
  -> bridge
- -> END
