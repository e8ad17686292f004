"""Places for Spyfall, each with three things to be found there. The list is model-written."""

_TABLE = """
airport: luggage runway passport; aquarium: tank shark glass; art gallery: frame sculpture curator;
bakery: oven flour loaf; bank: vault teller cheque; barber shop: razor mirror comb; beach: sand towel wave;
bowling alley: pin lane shoe; brewery: barrel hops vat; building site: crane scaffold cement;
bus depot: timetable diesel driver; butcher shop: cleaver counter sausage; campsite: tent fire torch;
car wash: foam hose brush; casino: dice chip dealer; castle: moat tower armour; cathedral: altar organ candle;
cemetery: headstone wreath gate; cinema: screen popcorn usher; circus: clown trapeze ring;
coal mine: shaft helmet lamp; concert hall: conductor stage violin; courtroom: judge jury gavel;
cruise ship: cabin deck buffet; dairy farm: cow churn hay; dental clinic: drill chair floss;
desert camp: camel dune canteen; embassy: visa flag diplomat; factory: conveyor shift robot;
fairground: carousel prize ticket; film set: camera script director; fire station: ladder siren pole;
fishing boat: net bait gull; flower shop: bouquet vase ribbon; football stadium: goal referee crowd;
garage: wrench tyre oil; golf course: tee bunker caddie; greenhouse: seedling pot glass;
gym: treadmill barbell locker; harbour: anchor dock container; hospital: nurse ward bandage;
hotel: porter lobby key; ice rink: skate puck barrier; island prison: cell guard ferry;
jewellery shop: diamond clasp safe; jungle trail: vine machete parrot; kindergarten: crayon nap toy;
laboratory: microscope flask goggles; laundrette: dryer soap coin; library: shelf book silence;
lighthouse: beam stair cliff; market: stall basket bargain; monastery: robe bell cloister;
museum: fossil exhibit guide; newsroom: editor headline deadline; nightclub: bouncer speaker strobe;
observatory: telescope dome star; office: desk printer meeting; oil rig: pipe helicopter drill;
opera house: soprano balcony curtain; orchard: apple ladder crate; parliament: speech bench ballot;
pet shop: cage collar kitten; pharmacy: pill prescription counter; pirate ship: plank cannon treasure;
playground: swing slide sandpit; polar station: ice sledge parka; police station: badge handcuffs cell;
post office: stamp parcel queue; pottery: clay kiln wheel; power plant: turbine cable reactor;
pub: pint darts stool; quarry: dynamite boulder truck; racecourse: jockey saddle bet;
radio studio: microphone jingle caller; railway station: platform ticket whistle; ranch: lasso cattle fence;
restaurant: menu waiter napkin; safari park: lion jeep binoculars; school: teacher homework chalk;
ski resort: slope lift snow; spa: massage steam robe; space station: airlock orbit astronaut;
submarine: periscope torpedo sonar; supermarket: trolley aisle checkout;
swimming pool: lifeguard chlorine lane; tailor shop: needle fabric tape; tennis club: racket net court;
theatre: actor curtain prop; toy shop: doll puzzle teddy; university: lecture thesis professor;
veterinary clinic: paw leash vaccine; vineyard: grape cork barrel; warehouse: forklift pallet box;
wedding hall: bride cake toast; zoo: keeper enclosure monkey
"""

PLACES = {
    place.strip(): tuple(things.split()) for place, things in (row.split(":") for row in _TABLE.split(";"))
}
